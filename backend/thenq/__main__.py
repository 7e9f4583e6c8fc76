from thenq.cli import main

main()
