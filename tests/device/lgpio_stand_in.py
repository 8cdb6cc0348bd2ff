"""As much of lgpio as gpiozero's real LGPIOFactory uses, over a Pi 5 whose header is not chip 0."""

import types


class Lgpio(types.ModuleType):
    SET_PULL_NONE, SET_PULL_UP, SET_PULL_DOWN = 128, 32, 64
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    OUTPUT = 2

    class error(Exception):
        pass

    def __init__(self):
        super().__init__("lgpio")
        self.labels = {0: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}
        self.open_chips, self.busy = set(), set()
        self.modes, self.levels, self.callbacks = {}, {}, {}

    def edge(self, gpio, level, at):
        self.levels[gpio] = level
        self.callbacks[gpio](0, gpio, level, round(at * 1e9))

    def gpiochip_open(self, chip):
        if chip not in self.labels:
            raise self.error("'can not open gpiochip'")
        self.open_chips.add(chip)
        return chip

    def gpiochip_close(self, handle):
        self.open_chips.remove(handle)

    def gpio_get_chip_info(self, handle):
        return [0, 54, f"gpiochip{handle}", self.labels[handle]]

    def gpio_claim_input(self, handle, gpio, flags=0):
        if gpio in self.busy:
            raise self.error("'GPIO busy'")
        self.modes[gpio] = flags
        self.levels.setdefault(gpio, 1)

    def gpio_claim_output(self, handle, gpio):
        self.modes[gpio], self.levels[gpio] = self.OUTPUT, 0

    def gpio_claim_alert(self, handle, gpio, edges, flags):
        assert edges == self.BOTH_EDGES
        self.modes[gpio] = flags

    def gpio_free(self, handle, gpio):
        del self.modes[gpio]

    def gpio_get_mode(self, handle, gpio):
        return self.modes[gpio]

    def gpio_read(self, handle, gpio):
        return self.levels[gpio]

    def gpio_write(self, handle, gpio, level):
        self.levels[gpio] = int(level)

    def callback(self, handle, gpio, edges, function):
        self.callbacks[gpio] = function
        return types.SimpleNamespace(cancel=lambda: self.callbacks.pop(gpio))
