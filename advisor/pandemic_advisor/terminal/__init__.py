"""The prompt in a terminal: the full screen, or plain lines without one."""
