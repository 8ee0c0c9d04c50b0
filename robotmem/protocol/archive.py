"""Operations behind `robotmem export` and `robotmem import`."""
