"""Providers' formats. Each module is a `providers.Format`."""
