//! Each command of the protocol, handed to the part that carries it out.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use errand_protocol::{Command, Entry, Error, Launch, Response, SettingsView, ThreadId, Trigger};

use crate::{Engine, doctor, logins, new_id, screenshots, text};

impl Engine {
    pub async fn execute(&self, command: Command) -> Result<Response, Error> {
        let (store, browsers, configuration) = (&self.0.store, &self.0.browsers, &self.0.configuration);
        Ok(match command {
            Command::ListThreads { search } => {
                Response::ListThreads(store.threads(text::search(search.as_deref().unwrap_or_default())?)?)
            }
            Command::ReadThread { thread } => Response::ReadThread(self.read_thread(&thread)?),
            Command::RenameThread { thread, title } => {
                let title = text::title(&title)?;
                Response::RenameThread(self.write(&thread, |writer| writer.rename(&title))?)
            }
            Command::DeleteThread { thread } => Response::DeleteThread(self.delete(&thread).await?),
            Command::SendMessage { thread, text, options } => {
                Response::SendMessage(self.send_message(thread, &text, options).await?)
            }
            Command::StartInProfile { profile, text, options } => {
                Response::StartInProfile(self.start_in_profile(&profile, &text, options).await?)
            }
            Command::EditMessage { thread, seq, text, model } => {
                Response::EditMessage(self.edit_message(&thread, seq, &text, model).await?)
            }
            Command::Continue { thread, model } => Response::Continue(self.carry_on(&thread, model).await?),
            Command::AnswerQuestion { thread, question, answer } => {
                Response::AnswerQuestion(self.answer(&thread, question, answer).await?)
            }
            Command::ProvideCredentials { thread, question, credentials } => {
                Response::ProvideCredentials(self.provide_credentials(&thread, question, credentials).await?)
            }
            Command::Stop { thread } => Response::Stop(self.stop(&thread).await?),
            Command::ReadBrowser { thread } => Response::ReadBrowser(browsers.state(&thread)),
            Command::CloseBrowser { thread } => {
                browsers.close(&thread).await;
                Response::CloseBrowser(())
            }
            Command::TakeOver { thread } => Response::TakeOver(self.give_to_person(&thread).await.map(drop)?),
            Command::SendInput { thread, input } => Response::SendInput(self.send_input(&thread, input).await?),
            Command::OpenRealWindow { thread } => Response::OpenRealWindow(self.open_real_window(&thread).await?),
            Command::HandBack { thread } => Response::HandBack(self.hand_back(&thread).await?),
            Command::AnswerSignInOffer { thread, keep } => {
                Response::AnswerSignInOffer(self.answer_sign_in_offer(&thread, keep).await?)
            }
            Command::ReadScreenshot { thread, image } => {
                Response::ReadScreenshot(self.read_screenshot(&thread, &image)?)
            }
            Command::ListFiles { thread } => Response::ListFiles(self.list_files(&thread).await?),
            Command::PreviewFile { thread, path } => Response::PreviewFile(self.preview(&thread, path).await?),
            Command::ReadRows { thread, path, sheet, from, count } => {
                Response::ReadRows(self.read_rows(&thread, path, sheet, from..from.saturating_add(count)).await?)
            }
            Command::EditPlan { thread, todos } => Response::EditPlan(self.edit_plan(&thread, todos)?),
            Command::ExportThread { thread, format } => Response::ExportThread(self.export(&thread, format)?),
            Command::Memory { request } => Response::Memory(self.memory(request).await?),
            Command::Skills { request } => Response::Skills(self.skills(request).await?),
            Command::Servers { request } => Response::Servers(self.servers(request).await?),
            Command::Routines { request } => Response::Routines(self.routines(request).await?),
            Command::Schedules { request } => Response::Schedules(self.schedules(request)?),
            Command::DraftRoutine { thread, choices } => Response::DraftRoutine(self.draft_routine(&thread, &choices)?),
            Command::RunRoutine { name, values, dry_run } => {
                let launch = Launch { name, values, dry_run, trigger: Trigger::Person, approved: false };
                Response::RunRoutine(self.start_routine(ThreadId(new_id()), launch).await?)
            }
            Command::RunSample {} => Response::RunSample(self.run_sample().await?),
            Command::ListRoutineRuns { name } => Response::ListRoutineRuns(self.routine_runs(&name)?),
            Command::Batch { request } => Response::Batch(self.batch(request).await?),
            Command::ListBatches { name } => Response::ListBatches(self.batches(&name)?),
            Command::SaveSearchKey { key } => Response::SaveSearchKey(configuration.save_search_key(&key.0).await?),
            Command::ReadSettings {} => Response::ReadSettings(self.settings_view().await?),
            Command::SaveSettings { settings, key } => {
                configuration.save(settings, key).await?;
                Response::SaveSettings(self.settings_view().await?)
            }
            Command::ReadAccounts {} => Response::ReadAccounts(self.accounts()?),
            Command::SaveLogin { login } => Response::SaveLogin(logins::save(store, login).await?),
            Command::RemoveLogin { id } => Response::RemoveLogin(logins::remove(store, &id).await?),
            Command::ImportLogins { file } => Response::ImportLogins(logins::import(store, file).await?),
            Command::SignOut { site } => Response::SignOut(self.sign_out(&site).await?),
            Command::CreateProfile { name } => Response::CreateProfile(self.create_profile(&name).map(drop)?),
            Command::DeleteProfile { name } => Response::DeleteProfile(self.delete_profile(&name).await?),
            Command::ListPermissions {} => Response::ListPermissions(logins::permissions(store)?),
            Command::RevokePermission { permit } => Response::RevokePermission(store.revoke(&permit)?),
            Command::TestBrowsers { settings } => {
                Response::TestBrowsers(doctor::try_browsers(configuration, &settings).await?)
            }
            Command::DownloadBrowser { request } => Response::DownloadBrowser(self.download_browser(request)),
            Command::DiscoverModels {} => Response::DiscoverModels(configuration.discover().await?),
            Command::ListModels { endpoint } => Response::ListModels(configuration.list_models(endpoint).await?),
            Command::TestConnection { endpoint, model } => {
                Response::TestConnection(configuration.test_connection(endpoint, &model).await?)
            }
        })
    }

    fn read_thread(&self, thread: &ThreadId) -> Result<Vec<Entry>, Error> {
        self.0.store.summary(thread)?;
        self.0.store.entries(thread, 0)
    }

    fn read_screenshot(&self, thread: &ThreadId, image: &str) -> Result<String, Error> {
        self.0.store.summary(thread)?;
        let jpeg = screenshots::read(&self.0.store.folder(thread), image)?;
        Ok(format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg)))
    }

    async fn settings_view(&self) -> Result<SettingsView, Error> {
        self.0.configuration.view(self.tool_list()?).await
    }
}
