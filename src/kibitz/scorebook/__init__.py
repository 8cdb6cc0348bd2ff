"""What is kept: match logs, people, photos and editions, and their exports."""
