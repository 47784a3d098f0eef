//! `depends_on`, on a resource and on the module calls around it.

use super::Tracer;
use super::reference::{Reference, within};
use super::site::Site;
use crate::model::{Address, Expression, Place};

/// One item of a `depends_on`.
#[derive(Debug)]
pub struct Wait {
    /// The resource or the module instance whose block has it.
    pub holder: String,
    /// What it names, as it is written: `module.base`.
    pub named: String,
    /// Every instance that this covers. A module stands for all the resources in it.
    pub instances: Vec<Address>,
    pub place: Option<Place>,
}

impl Tracer<'_> {
    /// What `address` waits for by `depends_on`: its own first, and then that of each call, outwards.
    pub fn waits(self, address: &Address) -> Vec<Wait> {
        let Some(mut site) = Site::of(&self.plan.configuration, address) else { return Vec::new() };
        let own = self.block(address).map_or(&[][..], |block| &block.depends_on);
        let mut waits = self.waits_in(own, address.as_str(), &site);
        while let Some((call, outside)) = site.scope.caller.clone() {
            waits.extend(self.waits_in(&call.depends_on, &site.scope.address, &outside));
            site = outside;
        }
        waits
    }

    fn waits_in(self, items: &[Expression], holder: &str, site: &Site<'_>) -> Vec<Wait> {
        let wait = |item: &Expression| {
            let named = item.references().into_iter().next()?.into_owned();
            let instances = match Reference::parse(&named) {
                // The engine waits for the whole block, whichever instance is named.
                Reference::Resource { name, .. } => {
                    self.instances().of_resource(&within(&site.scope.address, name)).to_vec()
                }
                Reference::Output { call, name: "", .. } => {
                    self.instances().in_module(&site.address_of("module", call)).cloned().collect()
                }
                _ => {
                    let mut walk = super::Walk::new(self, None);
                    walk.follow(item, None, site, &[]);
                    walk.finish().iter().filter_map(|source| source.resource().cloned()).collect()
                }
            };
            Some(Wait { holder: holder.into(), named, instances, place: item.place().cloned() })
        };
        items.iter().filter_map(wait).collect()
    }
}
