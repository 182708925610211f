numlane_add_package(einsum)
