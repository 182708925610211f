numlane_add_package(polynomial DEPENDS linalg signal)
