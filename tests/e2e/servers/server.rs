//! A real server on loopback, and the provider that is generated from its description.

use std::collections::BTreeMap;
use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;

use reqwest::Certificate;
use reqwest::blocking::RequestBuilder;
use serde_json::Value as Json;
use tempfile::TempDir;

use crate::support::{self, Client, Run, Workspace, repository};

/// The status with which a server's script says that it could not install it.
const UNAVAILABLE: i32 = 69;

/// Adds the administrator's credentials to a request.
pub type Sign = fn(&Server, RequestBuilder) -> RequestBuilder;

pub struct Server {
    pub name: &'static str,
    folder: TempDir,
    /// The provider's environment variables.
    environment: BTreeMap<String, String>,
    provider: PathBuf,
    sign: Sign,
    http: reqwest::blocking::Client,
}

impl Server {
    /// `None` when the server cannot be installed and the test has been skipped.
    pub fn start(name: &'static str, sign: Sign) -> Option<Self> {
        let mut server = Self::without_provider(name, sign)?;
        server.provider = server.compile_provider();
        Some(server)
    }

    /// The same, for a test that generates a provider from the [`Self::description`] itself.
    pub fn without_provider(name: &'static str, sign: Sign) -> Option<Self> {
        // Gitea runs as another user, who has to reach its folder.
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        let free = TcpListener::bind("127.0.0.1:0").and_then(|it| it.local_addr());
        let mut script = Command::new(repository().join(format!("scripts/servers/{name}.sh")));
        script.arg(free.unwrap().port().to_string());
        script.arg(folder.path()).env("TFGEN_TOKEN_TTL", "1");
        let run = Run::from(script.output().unwrap());
        if run.code == Some(UNAVAILABLE) {
            support::skip(run.stderr.trim());
            return None;
        }
        assert_eq!(run.code, Some(0), "{run}");

        let exports = fs::read_to_string(folder.path().join("env")).unwrap();
        let environment = exports
            .lines()
            .filter_map(|line| line.strip_prefix("export ")?.split_once('='))
            .map(|(name, value)| (name.to_owned(), value.to_owned()));
        let environment: BTreeMap<_, _> = environment.collect();
        let authority = environment.get(&format!("{}_CA_CERTIFICATE", name.to_uppercase()));
        let authority = authority.map(|it| Certificate::from_pem(&fs::read(it).unwrap()).unwrap());
        let http = reqwest::blocking::Client::builder().no_proxy();
        let http = http.tls_certs_only(authority).build();
        Some(Self {
            name,
            folder,
            environment,
            provider: PathBuf::new(),
            sign,
            http: http.unwrap(),
        })
    }

    pub fn description(&self) -> PathBuf {
        self.folder.path().join("spec.json")
    }

    fn example(&self) -> PathBuf {
        repository().join("examples/servers").join(self.name)
    }

    fn compile_provider(&self) -> PathBuf {
        let folder = self.folder.path();
        let spec = match fs::copy(self.example().join("tfgen.yaml"), folder.join("tfgen.yaml")) {
            Ok(_) => "tfgen.yaml",
            Err(_) => "spec.json",
        };
        support::tfgen(
            folder,
            &["new", spec, "--name", self.name, "--out", "crate"],
        );
        support::share_runtime(&folder.join("crate"));
        support::build(&folder.join("crate"))
    }

    /// An empty module that uses the provider on this server.
    pub fn workspace(&self, client: Client) -> Option<Workspace> {
        let mut workspace = Workspace::new(client, self.name, &self.provider)?;
        for (name, value) in &self.environment {
            workspace.env(name, value);
        }
        Some(workspace)
    }

    /// Runs `tfgen test` on these resources here, with the example's `tests.yaml` and what was learned.
    pub fn test(&self, workspace: &Workspace, resources: &[&str]) {
        self.run_with_test_values(workspace, "test", resources);
    }

    /// The entries that `tfgen learn` writes for these resources, given no correction.
    pub fn learn(&self, workspace: &Workspace, resources: &[&str]) -> Json {
        let run =
            self.run_with_test_values(workspace, "learn", &[resources, &["--write"]].concat());
        assert!(!run.stderr.contains("Left on the server"), "{run}");
        tfgen_generator::document::parse(run.stdout.as_bytes())
            .unwrap()
            .tree["resources"]
            .take()
    }

    fn run_with_test_values(&self, workspace: &Workspace, verb: &str, words: &[&str]) -> Run {
        let folder = self.folder.path();
        fs::copy(self.example().join("tests.yaml"), folder.join("tfgen.yaml")).unwrap();
        let mut command = workspace.program(support::tfgen_binary());
        command.env("TFGEN_CLIENT", workspace.client.executable().unwrap());
        command.arg(verb).arg(folder).args(words);
        support::exits(0, command.args(["--endpoint", self.setting("ENDPOINT")]))
    }

    /// Asserts that learning finds each correction that the example's `tfgen.yaml` makes.
    pub fn assert_learns_its_corrections(&self, workspace: &Workspace) {
        fn holds(learned: &Json, stated: &Json) -> bool {
            match stated.as_object() {
                Some(keys) => keys.iter().all(|(key, it)| holds(&learned[key], it)),
                None => learned == stated,
            }
        }
        let file = self.example_file("tfgen.yaml");
        let stated = &tfgen_generator::document::parse(file.as_bytes())
            .unwrap()
            .tree["resources"];
        let names = stated.as_object().unwrap().keys().map(String::as_str);
        let learned = self.learn(workspace, &Vec::from_iter(names));
        assert!(holds(&learned, stated), "{learned:#}");
    }

    /// A file of the server's example.
    pub fn example_file(&self, name: &str) -> String {
        fs::read_to_string(self.example().join(name)).unwrap()
    }

    /// One of the provider's settings, by its name in capitals.
    pub fn setting(&self, name: &str) -> &str {
        &self.environment[&format!("{}_{name}", self.name.to_uppercase())]
    }

    /// What the server has logged so far.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("server.log")).unwrap()
    }

    /// A request with no credentials, from `METHOD /path`.
    pub fn request(&self, call: &str, body: &Json) -> RequestBuilder {
        let (method, path) = call.split_once(' ').unwrap();
        let url = format!("{}{path}", self.setting("ENDPOINT"));
        let request = self.http.request(method.parse().unwrap(), url);
        match body {
            Json::Null => request,
            _ => request
                .header("content-type", "application/json")
                .body(body.to_string()),
        }
    }

    /// The status and body of the administrator's call.
    pub fn try_call(&self, call: &str, body: &Json) -> (u16, Json) {
        answer((self.sign)(self, self.request(call, body)))
    }

    /// The body of the administrator's call, which must succeed.
    #[track_caller]
    pub fn call(&self, call: &str, body: &Json) -> Json {
        let (status, answer) = self.try_call(call, body);
        assert!(status < 300, "{call}: {status} {answer}");
        answer
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Json {
        self.call(&format!("GET {path}"), &Json::Null)
    }
}

/// Sends a request, and returns the status and body of its answer.
pub fn answer(request: RequestBuilder) -> (u16, Json) {
    let response = request.send().unwrap();
    let status = response.status().as_u16();
    let body = serde_json::from_slice(&response.bytes().unwrap());
    (status, body.unwrap_or_default())
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Ok(ids) = fs::read_to_string(self.folder.path().join("pid")) {
            let kill = ["-c", r#"kill -s KILL "$@""#, "sh"];
            let _ = Command::new("sh").args(kill).args(ids.lines()).status();
        }
    }
}
