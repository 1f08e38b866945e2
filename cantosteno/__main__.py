from cantosteno.cli.main import main

main()
