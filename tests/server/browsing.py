"""Uses the contest site in a real browser, by what a person would read and press."""

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Keys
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
        return WebDriverWait(self.browser, 60, 0.1, [StaleElementReferenceException]).until(lambda _: condition(), what)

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
            self.browser.switch_to.alert.accept()

    def type(self, selector, *keys):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, *keys)

    def choose(self, selector, label):
        Select(self.find(selector)).select_by_visible_text(label)

    def log_in(self, name, password):
        self.open("/login")
        self.type("[name=username]", name, Keys.TAB, password, Keys.ENTER)
        self.shows("Log out", "header")

    def is_wider_than(self, width):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        needed = self.browser.execute_script("return document.documentElement.scrollWidth")
        self.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        return needed > width
