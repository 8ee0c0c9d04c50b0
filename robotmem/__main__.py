from robotmem.cli import main

main()
