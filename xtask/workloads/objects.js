// For MuJS: trees of objects, strings, sorting and regular expressions.
function tree(depth) { return depth ? { left: tree(depth - 1), right: tree(depth - 1) } : { leaf: true }; }
function count(node) { return node.leaf ? 1 : count(node.left) + count(node.right); }

var total = 0, words = [], seed = 1;
for (var round = 0; round < 12; round++) total += count(tree(13));
for (var i = 0; i < 20000; i++) words.push((seed = seed * 16807 % 2147483647).toString(36));
words.sort();
words.forEach(function (word) { if (/[a-f]\d+[g-z]/.test(word)) total += word.toUpperCase().charCodeAt(1); });
for (var n = 0; n < 600000; n++) total = (total * 31 + n) % 1000003;
print(total, JSON.stringify(words).length);
