//! Any request is answered or refused, and never with an internal error.

#![no_main]

use std::{sync::LazyLock, time::Duration};

use daybit::{
    config::Limits,
    graphql::{Api, GraphqlOptions, Request, Work},
    service::{Call, Caller, Code, Scope},
};
use daybit_fuzz::HARNESS;
use tokio::time::Instant;

/// Standing alone, and as a subgraph with no fast path.
static APIS: LazyLock<[Api; 2]> = LazyLock::new(|| {
    let limits = Limits { scoped_values: Limits::default().values, ..Limits::default() };
    [false, true].map(|federation| {
        Api::new(GraphqlOptions { federation, fast_path: !federation }, limits.graphql()).unwrap()
    })
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for api in &*APIS {
        for request in
            [Request::from_json(bytes), Request::from_query_string(&text)].into_iter().flatten()
        {
            let caller = Caller { user: Some(1.into()), actor: None, scope: Scope::Service };
            let call =
                Call { service: HARNESS.service.clone(), caller, now: HARNESS.service.now() };
            let Ok(admitted) = api.admit(request, &call, &mut Work::default()) else { continue };
            let deadline = Instant::now() + Duration::from_secs(60);
            let reply = HARNESS.runtime.block_on(api.run(&admitted, call, deadline));
            let errors = reply.errors;
            assert!(errors.iter().all(|error| error.code() != Code::Internal), "{errors:?}");
        }
    }
});
