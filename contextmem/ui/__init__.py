"""What the pages share: controls, caching and the components that run in the browser."""
