"""The Flask app: shows views, sends commands, admits phones."""
