//! Starting and living with the installed app.
