-- Other ways of naming someone or something, such as "sister" for Maya. Recall adds the name to a query that holds the
-- phrase, and the phrase to one that holds the name.
CREATE VIEW aliases (phrase, name) AS SELECT NULL, NULL WHERE 0;
