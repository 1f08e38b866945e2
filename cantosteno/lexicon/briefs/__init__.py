"""How a brief is formed, and which phrases deserve one."""
