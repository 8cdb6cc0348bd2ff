"""Real cameras, buttons, LEDs, speech and the watchdog, behind the referee's ports."""
