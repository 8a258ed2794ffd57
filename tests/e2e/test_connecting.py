import json
import re
from importlib.metadata import version

import pytest
from playwright.sync_api import expect
from servers import free_port


def connect(app, address, token=""):
    form = app.page.get_by_label("Server address")
    if app.page.get_by_role("button", name=re.compile("^Server ")).count():
        app.page.get_by_role("button", name=re.compile("^Server "), expanded=False).click()
    form.fill(address)
    app.page.get_by_label("Token").fill(token)
    form.press("Enter")


@pytest.fixture
def offline(app):
    app.page.route("**/config.json", lambda route: route.fulfill(json={}))
    expect(app.open().status).to_contain_text("Disconnected")
    return app


def test_the_form_suggests_the_usual_addresses(offline):
    expect(offline.page.get_by_label("Server address")).to_have_value("localhost:7777")
    assert offline.page.locator("datalist option").evaluate_all("all => all.map(o => o.value)") == [
        "localhost:7777",
        "localhost:9001",
    ]


@pytest.mark.parametrize(
    "typed", ["localhost:{}", " HTTP://Localhost:{}/ ", "http://localhost:{}/docs", "localhost:{}/agents"]
)
def test_an_address_connects_however_it_is_typed(offline, lab, typed):
    connect(offline, typed.format(lab.port))
    expect(offline.status).to_have_text(f"Connectedlocalhost:{lab.port}Agno {version('agno')}")


def test_server_entity_and_sidebar_survive_a_reload_and_disconnect_lasts(offline, lab):
    connect(offline, lab.url)
    expect(offline.page.get_by_role("link", name="Crew coordinate · 3 members")).to_be_visible()
    expect(offline.page.get_by_role("link", name="Solo scripted · Solo's role")).to_be_visible()
    offline.choose("Crew")
    offline.button("Sidebar").click()
    expect(offline.sessions).to_be_hidden()
    expect(offline.open().message).to_have_attribute("placeholder", "Message Crew")
    expect(offline.sessions).to_be_hidden()
    offline.button("Sidebar").click()
    offline.page.get_by_role("button", name=re.compile("^Server ")).click()
    offline.button("Disconnect").click()
    expect(offline.open().status).to_contain_text("Disconnected")


def test_a_link_says_which_server_it_chose_and_does_not_replace_the_saved_one(offline, lab, proxy):
    connect(offline, lab.url)
    expect(offline.status).to_contain_text("Connected")
    expect(offline.open(proxy).page.get_by_text(f"The link chose the server {proxy.url[7:]}")).to_be_visible()
    expect(offline.open().status).to_contain_text(f"localhost:{lab.port}")


def test_a_pinned_server_ignores_the_link(app, lab):
    app.page.route("**/config.json", lambda route: route.fulfill(json={"server": lab.url, "pin": True}))
    expect(app.open("localhost:1").status).to_contain_text(f"Connectedlocalhost:{lab.port}")


@pytest.mark.logs("CORS policy")
def test_nothing_listening_is_told_from_a_refused_origin(new_tab, lab, site):
    expect(new_tab().open(f"localhost:{free_port()}").page.get_by_role("alert")).to_contain_text("Nothing is listening")
    stranger = new_tab(site.origin.replace("localhost", "lan.test"))
    alert = stranger.open(f"{site.origin}/demo").page.get_by_role("alert")
    expect(alert).to_contain_text(f'AgentOS(cors_allowed_origins=["{stranger.origin}"])')
    expect(stranger.status).to_contain_text("Connection error")


def test_a_site_that_is_no_agentos_is_named(app, site):
    expect(app.open(site.origin).page.get_by_role("alert")).to_contain_text("is not an AgentOS")


def test_mixed_content_is_named(context, new_tab, site):
    def from_site(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace("https://lan.test", site.origin)))

    context.route("https://lan.test/**", from_site)
    app = new_tab("https://lan.test").open("http://lan.test:7777")
    expect(app.page.get_by_role("alert")).to_contain_text("mixed content")


@pytest.mark.parametrize(("status", "said"), [(502, "HTTP 502"), (200, "login page")])
def test_a_page_from_a_proxy_gives_a_short_message(app, lab, status, said):
    page = {"status": status, "body": "<html><h1>Sign in</h1></html>", "content_type": "text/html"}
    app.page.route(f"{lab.url}/**", lambda route: route.fulfill(**page))
    alert = app.open(lab).page.get_by_role("alert")
    expect(alert).to_contain_text(said)
    expect(alert).not_to_contain_text("Sign in")


def test_agents_work_when_teams_are_forbidden(app, lab):
    app.page.route(f"{lab.url}/teams", lambda route: route.fulfill(status=403, json={"detail": "Needs teams:read"}))
    app.open(lab, agent="solo").chat(lab.script({"text": "Still here"}))
    app.shows("Still here")
    expect(app.page.get_by_text("Teams could not be listed. Needs teams:read")).to_be_visible()


def test_a_token_is_asked_for_cleaned_and_kept_to_its_origin(offline, secured, lab):
    sent = []
    offline.page.on("request", lambda request: sent.append((request.url, request.headers.get("authorization"))))
    connect(offline, secured.url)
    expect(offline.page.get_by_role("alert")).to_contain_text("needs a token")
    connect(offline, secured.url, "wrong")
    expect(offline.page.get_by_role("alert")).to_contain_text("refused the token")
    connect(offline, secured.url, "Bearer abc ")
    expect(offline.status).to_contain_text("Connected")
    assert (f"{secured.url}/agents", "Bearer abc") in sent
    offline.page.reload()
    expect(offline.status).to_contain_text("Connected")
    assert not re.search(r"\babc\b", offline.page.evaluate("location.href + JSON.stringify(localStorage)"))
    connect(offline, lab.url)
    expect(offline.status).to_contain_text(f"Connectedlocalhost:{lab.port}")
    assert all(url.startswith(secured.url) for url, token in sent if token)


def test_a_token_that_expires_is_asked_for_again_and_nothing_is_lost(offline, secured):
    connect(offline, secured.url, "abc")
    offline.choose("Solo")
    offline.chat(secured.script({"text": "First answer"}))
    expired = {"authorization": "Bearer expired"}
    offline.page.route("**/solo/runs", lambda route: route.continue_(headers=route.request.headers | expired), times=1)
    second = offline.send(secured.script({"text": "Second answer"}))
    expect(offline.page.get_by_text("refused the token")).to_be_visible()
    expect(offline.message).to_have_value(second)
    offline.shows("First answer")
    offline.page.get_by_role("main").get_by_label("Token").fill("abc")
    offline.page.keyboard.press("Enter")
    expect(offline.status).to_contain_text("Connected")
    offline.message.press("Enter")
    offline.shows("Second answer")


@pytest.mark.parametrize(
    "sabotage",
    [
        "for (const name of ['localStorage', 'sessionStorage'])"
        " Object.defineProperty(window, name, {get() { throw Error() }})",
        "Storage.prototype.getItem = () => '{[garbage'; Storage.prototype.setItem = () => { throw Error() }",
    ],
)
def test_broken_storage_does_no_harm(app, lab, sabotage):
    app.page.add_init_script(sabotage)
    app.open(lab, agent="solo").chat(lab.script({"text": "All fine"}))
    app.shows("All fine")


def test_new_chat_and_copy_work_on_plain_http(new_tab, lab, origins):
    app = new_tab(origins[1]).open(lab, agent="solo")
    assert not app.page.evaluate("isSecureContext")
    app.chat(lab.script({"text": "Copy **me**"}))
    app.button("Copy answer").click()
    app.button("New chat").click()
    expect(app.transcript).not_to_contain_text("Copy me")
    app.message.press("ControlOrMeta+v")
    expect(app.message).to_have_value("Copy **me**")


def test_a_failed_load_of_the_webassembly_is_told(app):
    app.page.route("**/*.wasm", lambda route: route.abort())
    expect(app.open().page.get_by_role("alert")).to_contain_text("could not be loaded")


def kept_tokens(app):
    return app.page.evaluate("Object.keys(localStorage).filter(key => key.includes('token'))")


def test_remember_can_be_changed_without_typing_the_token_again(offline, secured):
    remember = offline.page.get_by_label("Remember on this device")
    connect(offline, secured.url, secured.key)
    expect(offline.status).to_contain_text("Connected")
    for is_wanted in (True, False):
        offline.page.reload()
        offline.page.get_by_role("button", name=re.compile("^Server ")).click()
        expect(remember).to_be_checked(checked=not is_wanted)
        remember.set_checked(is_wanted)
        offline.button("Connect").click()
        offline.pumps_until(lambda is_wanted=is_wanted: bool(kept_tokens(offline)) == is_wanted)


def test_a_failed_attempt_keeps_no_token_and_does_not_replace_the_saved_server(offline, lab):
    connect(offline, lab.url)
    expect(offline.status).to_contain_text("Connected")
    offline.page.get_by_role("button", name=re.compile("^Server ")).click()
    offline.page.get_by_label("Remember on this device").check()
    offline.page.get_by_label("Server address").fill(f"localhost:{free_port()}")
    offline.page.get_by_label("Token").fill("secret")
    offline.button("Connect").click()
    expect(offline.page.get_by_role("main").get_by_role("alert")).to_be_visible()
    assert not kept_tokens(offline)
    expect(offline.open().status).to_contain_text(f"Connectedlocalhost:{lab.port}")


def test_a_deployment_sets_the_title(app):
    app.page.route("**/config.json", lambda route: route.fulfill(body="\ufeff" + json.dumps({"title": "<Acme>"})))
    expect(app.open().page).to_have_title("<Acme>")
    expect(app.page.get_by_role("heading", level=1)).to_have_text("<Acme>")
