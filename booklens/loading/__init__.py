"""From what a user asks for to components, their options, and a `Dataset`."""
