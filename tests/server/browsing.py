"""Uses the contest site in a real browser, by what a person would read and press."""

import contextlib

from selenium.common.exceptions import ElementNotInteractableException, StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.support.expected_conditions import alert_is_present
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait


class Tab:
    def __init__(self, browser, url):
        browser.switch_to.new_window("window")  # a window of its own is never hidden
        self._browser, self._window, self.url = browser, browser.current_window_handle, url

    @property
    def browser(self):
        if self._browser.current_window_handle != self._window:
            self._browser.switch_to.window(self._window)
        return self._browser

    def until(self, condition, what=""):
        replaced = StaleElementReferenceException, ElementNotInteractableException  # by a refresh, just then
        return WebDriverWait(self.browser, 60, 0.1, replaced).until(lambda _: condition(), what)

    def open(self, path):
        self.browser.get(self.url + path)

    def find(self, selector):
        return self.until(lambda: self.browser.find_element("css selector", selector), selector)

    def text(self, selector="main"):
        return self.browser.execute_script("return document.querySelector(arguments[0])?.innerText ?? ''", selector)

    def shows(self, words, selector="main"):
        self.until(lambda: words in self.text(selector), f"'{words}' never showed in {selector}")

    def press(self, label, confirm=False):
        path = f"//*[self::button or self::a or self::summary][contains(., '{label}')][not(@disabled)]"
        self.until(lambda: self.browser.find_element("xpath", path).send_keys(Keys.ENTER) or True, label)
        if confirm:
            self.answer(yes=True)

    def answer(self, yes):
        """Gives the question that the page asks."""
        dialog = WebDriverWait(self.browser, 60, 0.1).until(alert_is_present())
        question = dialog.text
        dialog.accept() if yes else dialog.dismiss()
        return question

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def settle(self):
        """Waits until no form is being sent."""
        self.until(lambda: not self.run("return document.querySelector('[aria-busy]')"), "a form stayed busy")

    def value(self, selector):
        return self.run("return document.querySelector(arguments[0]).value", selector)

    def type(self, selector, *keys):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, *keys)

    def choose(self, selector, label):
        Select(self.find(selector)).select_by_visible_text(label)

    def log_in(self, name, password):
        self.open("/login")
        self.type("[name=username]", name, Keys.TAB, password, Keys.ENTER)
        self.shows("Log out", "header")

    @contextlib.contextmanager
    def narrowed(self, width):
        size = {"width": width, "height": 640, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        try:
            yield
        finally:
            self.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    def is_wider_than(self, width):
        with self.narrowed(width):
            return self.run("return document.documentElement.scrollWidth") > width
