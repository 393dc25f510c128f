#!/usr/bin/env python
from kataribe.site.cli import main

if __name__ == "__main__":
    main()
