from anchormark.cli import main

raise SystemExit(main())
