"""From a table and a recipe to results, by cached stages."""
