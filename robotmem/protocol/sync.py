"""Operations through which `robotmem sync` reads and writes a replica."""
