"""`--lan` as a phone meets it: from another network namespace, over a virtual cable."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.web.conftest import PHONE, crew
from tests.web.serving import Served, chromium

LAPTOP_IP, PHONE_IP = "192.168.77.1", "192.168.77.2"


def ip(words):
    subprocess.run(["ip", *words.split()], check=True, capture_output=True)


@pytest.fixture(scope="module")
def machines():
    """The names of two namespaces that reach each other and nothing else."""
    laptop, phone = names = [f"laden-{name}-{os.getpid()}" for name in ("laptop", "phone")]
    if not shutil.which("ip"):
        pytest.skip("there is no `ip` command")
    try:
        try:
            for name in names:
                ip(f"netns add {name}")
            ip(f"-n {laptop} link add cable type veth peer name cable netns {phone}")
        except subprocess.CalledProcessError as error:
            pytest.skip(f"this machine allows no network namespace: {error.stderr.decode()}")
        for name, address in ((laptop, LAPTOP_IP), (phone, PHONE_IP)):
            ip(f"-n {name} address add {address}/24 dev cable")
            # An IPv6 address would come a moment later, and Chromium then cuts its requests.
            ip(f"-n {name} link set cable addrgenmode none")
            ip(f"-n {name} link set cable up")
            ip(f"-n {name} link set lo up")
        yield names
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name], capture_output=True, check=False)


def on(machine):
    return ["ip", "netns", "exec", machine]


def test_a_phone_joins_by_the_printed_link_and_follows_the_table(machines, browser, tmp_path, cli):
    laptop, phone = machines
    launcher = tmp_path / "chromium"
    launcher.write_text(f'#!/bin/sh\nexec {" ".join(on(phone))} "{chromium()}" "$@"\n')
    launcher.chmod(0o700)
    with (
        Served(crew(tmp_path), "--lan", within=on(laptop)) as table,
        browser.browser_type.launch(executable_path=launcher, args=["--no-proxy-server"]) as mobile,
    ):
        link = next(x for x in table.process.stdout if x.startswith("Ada: ")).split()[1]
        assert link.startswith(f"http://{LAPTOP_IP}:{table.port}/join?key=")
        page = mobile.new_page(**PHONE)
        assert page.goto(link.partition("/join")[0]).status == 401
        expect(page.locator("h1")).to_have_text("This table needs a link")

        page.goto(link)
        page.wait_for_selector("[data-connected]")
        assert not page.evaluate("isSecureContext")  # so some of the browser's features are missing
        page.get_by_role("combobox", name="Add gear").fill("gem")
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text("Ada gets gem.")

        ip(f"-n {laptop} link set cable down")
        expect(page.locator("#offline")).to_be_visible(timeout=8000)
        cli("give", table.path, "Bo", "Ada", "rapier")
        ip(f"-n {laptop} link set cable up")
        expect(page.locator(".item .name").filter(has_text="rapier")).to_be_visible()
        expect(page.locator("#offline")).to_be_hidden()


def test_without_lan_a_phone_cannot_connect(machines, tmp_path):
    laptop, phone = machines
    with Served(crew(tmp_path), within=on(laptop)) as table:
        connect = f"import socket; socket.create_connection(({LAPTOP_IP!r}, {table.port}), 10)"
        tried = subprocess.run([*on(phone), sys.executable, "-c", connect], capture_output=True)
    assert b"ConnectionRefusedError" in tried.stderr
