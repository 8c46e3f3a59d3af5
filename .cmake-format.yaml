format:
  line_width: 100
  tab_size: 4
lint:
  # Comments are for reasons, so a function need not have one.
  disabled_codes: [C0111]
  # find_package() dictates the names that begin with the package's.
  public_var_pattern: "(mirrorc_)?[A-Z][0-9A-Z_]+"
