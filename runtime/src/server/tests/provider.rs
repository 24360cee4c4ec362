//! A provider whose types have one attribute, `mode`, which tells each handler what to do.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use tokio::sync::Notify;

use crate::*;

#[derive(Clone, Default)]
pub struct Obedient {
    /// How many resource factories have run.
    pub built: Arc<AtomicUsize>,
    /// Notified when a handler starts to wait.
    pub waiting: Arc<Notify>,
    /// The private data of each close.
    pub closed: Arc<Mutex<Vec<Vec<u8>>>>,
}

pub fn schema() -> Schema {
    Schema::new([Attribute::new("mode", Type::String).optional()])
}

impl Obedient {
    async fn obey(&self, context: &Context<()>, object: &Value) -> Result<()> {
        match object.get("mode").as_str() {
            Some("defer") => context.defer(DeferReason::AbsentPrerequisite),
            Some("capabilities") => {
                context.report(Diagnostic::warning(format!("{:?}", context.capabilities())))
            }
            Some("hang") => {
                self.waiting.notify_one();
                std::future::pending().await
            }
            _ => {}
        }
        Ok(())
    }
}

#[async_trait]
impl Provider for Obedient {
    type Client = ();

    fn schema(&self) -> Schema {
        schema()
    }

    fn register(&self, registry: &mut Registry<()>) {
        let factory = || {
            let this = self.clone();
            move || this.clone()
        };
        for name in ["test_thing", "test_unused"] {
            let this = self.clone();
            registry.resource(name, move || {
                this.built.fetch_add(1, Ordering::SeqCst);
                this.clone()
            });
        }
        registry
            .data_source("test_thing", factory())
            .ephemeral_resource("test_thing", factory())
            .list_resource("test_thing", factory())
            .action("test_thing", factory())
            .function("echo", factory());
    }

    async fn configure(&self, context: &Context<()>, config: Value) -> Result<()> {
        if !config.is_known() {
            context.defer(DeferReason::ProviderConfigUnknown);
        }
        Ok(())
    }
}

#[async_trait]
impl Resource<()> for Obedient {
    fn schema(&self) -> Schema {
        schema()
    }

    fn identity(&self) -> Option<IdentitySchema> {
        Some(IdentitySchema::derived([IdentityAttribute::new(
            "mode",
            Type::String,
        )]))
    }

    async fn plan(&self, context: &Context<()>, request: &PlanRequest, _: &mut Plan) -> Result<()> {
        self.obey(context, &request.config).await
    }

    async fn create(
        &self,
        context: &Context<()>,
        request: CreateRequest,
    ) -> Result<Instance, ApplyError> {
        self.waiting.notify_one();
        context.cancelled().await;
        tokio::task::yield_now().await;
        Err(ApplyError::partial(
            Diagnostic::error("Stopped"),
            request.planned,
        ))
    }

    async fn read(&self, context: &Context<()>, current: Instance) -> Result<Option<Instance>> {
        self.obey(context, &current.state).await?;
        Ok(Some(current))
    }

    async fn delete(&self, _: &Context<()>, _: Instance) -> Result<(), ApplyError> {
        // Whatever its severity, a failure must not read as a successful delete.
        Err(Diagnostic::warning("Not deleted").into())
    }

    async fn import(&self, context: &Context<()>, request: ImportRequest) -> Result<Instance> {
        let state = match request {
            ImportRequest::Id(id) => Value::object([("mode", id)]),
            ImportRequest::Identity(identity) => identity,
        };
        self.obey(context, &state).await?;
        Ok(Instance::new(state))
    }
}

#[async_trait]
impl DataSource<()> for Obedient {
    fn schema(&self) -> Schema {
        schema()
    }

    async fn read(&self, context: &Context<()>, config: Value) -> Result<Value> {
        self.obey(context, &config).await.map(|()| config)
    }
}

#[async_trait]
impl EphemeralResource<()> for Obedient {
    fn schema(&self) -> Schema {
        schema()
    }

    async fn open(&self, context: &Context<()>, config: Value) -> Result<Opened> {
        self.obey(context, &config).await?;
        Ok(Opened::new(config).with_lease(Lease::new("first")))
    }

    async fn renew(&self, _: &Context<()>, private: Vec<u8>) -> Result<Lease> {
        Ok(Lease::new([&private[..], b", renewed"].concat()))
    }

    async fn close(&self, context: &Context<()>, private: Vec<u8>) -> Result<()> {
        context
            .unless_cancelled(async { self.closed.lock().unwrap().push(private) })
            .await
    }
}

#[async_trait]
impl ListResource<()> for Obedient {
    fn schema(&self) -> Schema {
        schema()
    }

    /// Has no end, unless it is told to fail after two objects.
    async fn list(&self, _: &Context<()>, request: ListRequest, sink: &mut ListSink) -> Result<()> {
        for number in 0.. {
            if number == 2 && request.config.get("mode").as_str() == Some("fail") {
                return Err(Diagnostic::error("The next page is missing"));
            }
            let state = Value::object([("mode", number.to_string())]);
            if sink
                .send(ListItem::new(number.to_string(), state))
                .await
                .is_break()
            {
                break;
            }
        }
        Ok(())
    }
}

#[async_trait]
impl Action<()> for Obedient {
    fn schema(&self) -> Schema {
        schema()
    }

    async fn plan(&self, context: &Context<()>, config: &Value) -> Result<()> {
        self.obey(context, config).await
    }

    async fn invoke(&self, _: &Context<()>, _: Value, progress: &Progress) -> Result<()> {
        progress.send("halfway");
        panic!("a deliberate panic");
    }
}

impl Function for Obedient {
    fn signature(&self) -> Signature {
        let parameter = Parameter::new("value", Type::Dynamic);
        Signature::new([parameter.allow_null().allow_unknown()], Type::Dynamic)
    }

    fn call(&self, arguments: &[Value]) -> Result<Value, FunctionError> {
        assert_ne!(arguments[0].as_str(), Some("panic"), "a deliberate panic");
        Ok(Value::list([&arguments[0]]))
    }
}
