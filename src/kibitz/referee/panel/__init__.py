"""The buttons, LEDs and buzzer at the table."""
