"""Lists that go on beyond one page's markup: on further pages, or in what its scripts build."""
