from opconform.cli import main

raise SystemExit(main())
