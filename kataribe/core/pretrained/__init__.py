"""The store of pretrained models: finding, downloading, converting and running them. It needs no Django."""
