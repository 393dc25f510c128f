from kataribe.site.cli import main

main()
