//! An ephemeral resource, which is opened and closed within the apply.

use std::cell::RefCell;
use std::time::Duration;

use tfplugin::{EphemeralRequest, OpenEphemeralRequest, Provider};
use tokio::time::sleep;

use super::{CALLER, Caller, Phase, State};

const IN_USE: Duration = Duration::from_millis(200);

impl Phase<'_> {
    pub(super) async fn open_and_close(&self, twin: &str, state: &RefCell<State>) -> Option<()> {
        let declaration = &self.terraform.configuration[twin];
        let (ty, address) = (declaration.ty, format!("{twin} (ephemeral)"));
        let arguments = {
            let state = state.borrow();
            declaration.evaluate(|other| &state[other].values)
        };
        let request = OpenEphemeralRequest {
            type_name: ty.type_name(),
            config: ty.temporary_block().unwrap().conform(arguments).unwrap(),
        };
        let caller = Caller {
            address: address.clone(),
            ty,
            is_creating: true,
        };
        let life = async {
            let opened = self.provider.open_ephemeral(request).await;
            self.hear(&address, opened.diagnostics)?;
            sleep(IN_USE).await;
            let request = EphemeralRequest {
                type_name: ty.type_name(),
                private: opened.private,
            };
            self.hear(&address, self.provider.close_ephemeral(request).await)
        };
        CALLER.scope(caller, Box::pin(life)).await
    }
}
