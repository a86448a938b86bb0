-- Inserts, an index, a join, grouping, sorting and an update, all in memory.
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT, region INTEGER);
CREATE TABLE purchase(id INTEGER PRIMARY KEY, customer INTEGER, cents INTEGER, note TEXT);

WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
INSERT INTO customer SELECT i, printf('customer %x', i * 7919), i % 37 FROM n;
WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n WHERE i < 300000)
INSERT INTO purchase SELECT i, i * 48271 % 20000 + 1, i * i % 9973, printf('item %d', i * 31 % 5003) FROM n;
CREATE INDEX by_customer ON purchase(customer, cents);

SELECT region, count(*), sum(cents) FROM purchase JOIN customer ON customer.id = customer
GROUP BY region ORDER BY 3 DESC LIMIT 5;
UPDATE purchase SET cents = cents + 1 WHERE note LIKE '%17%';
SELECT count(DISTINCT note), sum(cents) FROM purchase;
