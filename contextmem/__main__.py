from contextmem.cli import main

main()
