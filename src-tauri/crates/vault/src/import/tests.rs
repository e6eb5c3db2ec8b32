//! Made-up exports in each manager's layout.

use secrecy::ExposeSecret;

use super::*;

/// Each login as `origins username password`, with `+seed` if it has one, and then the remarks.
fn read(file: impl AsRef<[u8]>) -> Vec<String> {
    let Export { logins, remarks } = read_export(file.as_ref()).unwrap();
    let line = |ExportedLogin { origins, username, secrets }| {
        let seed = if secrets.seed.is_some() { " +seed" } else { "" };
        format!("{} {username} {}{seed}", origins.join(" "), secrets.password.expose_secret())
    };
    logins.into_iter().map(line).chain(remarks).collect()
}

#[test]
fn each_managers_layout_is_read() {
    let chrome = "name,url,username,password,note\nshop,https://shop.example/in,ada,\" p,\"\"é \",\n";
    assert_eq!(read(chrome), ["https://shop.example ada  p,\"é "]);
    let firefox = "\"url\",\"username\",\"password\",\"httpRealm\",\"formActionOrigin\",\"guid\"\r\n\
        \"http://nas:5000\",\"ada\",\"007\",,\"http://nas:5000\",\"{1}\"\r\n";
    assert_eq!(read(firefox), ["http://nas:5000 ada 007"]);
    let bitwarden = "folder,favorite,type,name,notes,fields,reprompt,login_uri,login_username,login_password,login_totp\n\
        ,,note,Wi-Fi,\"two\nlines\",,0,,,,\n\
        ,1,login,Shop,,,0,\"shop.example,androidapp://com.shop,https://id.shop.example/\",ada,p,GEZDGNBVGY3TQOJQ\n";
    assert_eq!(read(bitwarden), ["https://shop.example https://id.shop.example ada p +seed"]);
    let one_password = "Title,Url,Username,Password,OTPAuth,Favorite,Archived,Tags,Notes\n\
        Shop,https://shop.example,ada,p,otpauth://totp/Shop?secret=GEZDGNBVGY3TQOJQ,false,false,,\n";
    assert_eq!(read(one_password), ["https://shop.example ada p +seed"]);
}

#[test]
fn a_trip_through_a_spreadsheet_changes_nothing() {
    let tabs = "\u{feff}URL\tUsername\tPassword\r\nhttps://shop.example\tada\tp,é\r\n";
    for file in [
        "\u{feff}sep=;\r\nMy logins;;\r\n;;\r\n Password ;USER NAME;URL;;\r\n;;\r\np,é;ada ;https://shop.example;;\r\n"
            .into(),
        "url,username,password\rhttps://shop.example,ada,\"p,é\"\rurl,username,password\r".into(),
        "url; username; password\nhttps://shop.example; ada; p,é\n".into(),
        tabs.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    ] {
        assert_eq!(read(file), ["https://shop.example ada p,é"]);
    }
}

#[test]
fn a_row_that_cannot_be_trusted_is_named_and_the_rest_are_kept() {
    let file = b"url,username,password,totp\na.example,ada,#NAME?\nb.example,ada,1.23457E+15\nc.example,ada,caf\xe9\n\
        d.example,ada,p,q,r\nandroid://app,ada,p\ne.example,ada,\nf.example,ada,p,12\nf.example,ada,other\n";
    let causes = ["2 was left out: a spreadsheet", "3 was left out: a spreadsheet", "UTF-8", "more cells", "website"];
    let causes =
        [&["https://f.example ada p"], &causes[..], &["empty", "8 was taken without", "an earlier line"]].concat();
    let lines = read(file);
    assert!(
        lines.len() == causes.len() && lines.iter().zip(causes).all(|(line, cause)| line.contains(cause)),
        "{lines:#?}"
    );
}

#[test]
fn a_file_that_is_no_export_is_refused() {
    let error = |file: &[u8]| read_export(file).err();
    assert_eq!(error(b"https://shop.example,ada,p\n"), Some(ImportError::NoHeader));
    assert_eq!(error(b"PK\x03\x04\xff\x00"), Some(ImportError::NoHeader));
    assert_eq!(error(b"url,username,password,Password\n"), Some(ImportError::TwoColumns("password")));
}
