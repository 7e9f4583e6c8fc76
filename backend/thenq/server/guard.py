"""The one guard before every route of the port, and the headers on every answer."""

import hmac

from flask import Flask, Response, abort, request

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self'; connect-src 'self' ws://{host}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_COOKIE_SECONDS = 365 * 24 * 3600


def protect(flask: Flask, token: str, port: int) -> None:
    # Each accepted Host, with the page's own address. Some websocket clients leave the port out.
    hosts = {name + suffix: f"{name}:{port}" for name in ("127.0.0.1", "localhost") for suffix in ("", f":{port}")}
    # Cookies are shared by all ports of a host, so two instances need two names.
    cookie = f"thenq_{port}"

    def is_token(offered: str | None) -> bool:
        return offered is not None and hmac.compare_digest(offered.encode(errors="replace"), token.encode())

    @flask.before_request
    def check() -> None:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        if host not in hosts or origin not in (None, f"http://{hosts[host]}"):
            abort(403, "This request comes from another site.")
        if is_token(request.args.get("token")) or is_token(
            request.headers.get("Authorization", "").removeprefix("Bearer ")
        ):
            return
        if not is_token(request.cookies.get(cookie)):
            abort(401, "Not signed in. Open the address that `thenq url` prints.")
        if origin is None and (request.method not in ("GET", "HEAD") or "Upgrade" in request.headers):
            abort(403, "A change that is signed by the cookie needs an Origin header.")

    @flask.after_request
    def harden(response: Response) -> Response:
        host = request.headers.get("Host", "")
        if host in hosts and is_token(request.args.get("token")):
            response.set_cookie(cookie, token, max_age=_COOKIE_SECONDS, httponly=True, samesite="Strict")
        response.headers["Content-Security-Policy"] = _POLICY.format(host=hosts.get(host, hosts["127.0.0.1"]))
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers.setdefault("Cache-Control", "no-store")
        return response
