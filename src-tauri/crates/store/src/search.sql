-- ?1 is a JSON array of folded words. A thread matches when none of them is missing from it.
SELECT * FROM threads
WHERE NOT EXISTS (
    SELECT 1 FROM json_each(?1) AS word
    WHERE NOT instr(threads.folded_title, word.value)
    AND NOT EXISTS (SELECT 1 FROM passages WHERE thread = threads.id AND instr(folded_text, word.value))
)
ORDER BY updated_at DESC, created_at DESC, id
