"""What a form makes of an added server's record."""

from runlane.manage.addresses import origin
from runlane.manage.failures import BadField
from runlane.manage.forms import ServerForm
from runlane.manage.masking import MASK, query_of, unmask_url
from runlane.manage.records import ServerRecord


def edited(server: ServerRecord, form: ServerForm) -> ServerRecord:
    if form.url == "":
        raise BadField("url", "Enter an address.")
    settings = {**form.model_dump(include={"timeout_seconds", "enabled"}, exclude_none=True), **form.edit_of(server)}
    if form.url is None and form.headers is None:
        return server.model_copy(update=settings)
    # Secrets that were entered for one server never follow the record to another.
    stays = origin(form.url or server.url) == origin(server.url)
    if server.sealed:
        why = "The stored one was encrypted with another key."
    else:
        why = "None is stored under that name." if stays else "A stored value is never sent to another host."

    url = unmask_url(form.url or server.url, server.url if stays else "")
    for name, value in query_of(url).items():
        if value == MASK:
            raise BadField("url", f"Enter the value of {name} in place of {MASK}. {why}")

    kept = {name.lower(): value for name, value in server.headers.items()} if stays and not server.sealed else {}
    wanted = dict.fromkeys(server.headers if stays else []) if form.headers is None else form.headers
    headers = {name: kept.get(name.lower()) if value is None else value for name, value in wanted.items()}
    for name, given in headers.items():
        if given is None:
            raise BadField("headers", f"Enter the value of {name}, or remove the header. {why}")

    # A sign-in is for one address, and not for all of its host.
    if url.partition("?")[0].rstrip("/") != server.url.partition("?")[0].rstrip("/"):
        settings |= {"grant": None, "signing_in": None, "wants_sign_in": False}
    return server.model_copy(update={**settings, "url": url, "headers": headers, "sealed": None})
