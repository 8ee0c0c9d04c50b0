"""Operations behind the review page."""
