\ir postgres-1.sql

TRUNCATE character_db.accounts, character_db.bot_metrics, character_db.characters, character_db.staff_log CASCADE;

COPY character_db.accounts (id, name, name_key, bot, password_hash, banned_until, ban_reason, role, muted_until) FROM stdin;
1	a􏸀b􏻿􏻃 􏻴􏺏􏺸􏺀􏻴􏺏􏺻􏺿�é	a􏸀b􏻿􏻃 􏻴􏺏􏺸􏺀􏻴􏺏􏺻􏺿�é	f		1	a􏸀b􏻿􏻃 􏻴􏺏􏺸􏺀􏻴􏺏􏺻􏺿�é		0
\.

COPY character_db.bot_metrics (id, "time", metric, character_id, name, map, shard, detail, value) FROM stdin;
1	0		0			0	a􏸀b􏻿􏻃 􏻴􏺏􏺸􏺀􏻴􏺏􏺻􏺿�é	0
\.

COPY character_db.characters (id, account_id, name, name_key, bot, epoch, revision, map, shard, x, y, facing, health, level, experience, next_blow, calm_at, quiet_at, life, deaths, death_repeats, died_at, death_map, death_shard, death_x, death_y, death_prevented, revive_at, corpse_until, rescue_at, next_shard_change, gold, items, quests, fields, mana_full_at, cooldowns, buffs, quickbar, contacts, owner, stay, passage) FROM stdin;
1	1	a􏸀b􏻿􏻃 􏻴􏺏􏺸􏺀􏻴􏺏􏺻􏺿�é	a􏸀b􏻿􏻃 􏻴􏺏􏺸􏺀􏻴􏺏􏺻􏺿�é	t	0	0	a􏸀b􏻿􏻃 􏻴􏺏􏺸􏺀􏻴􏺏􏺻􏺿�é	0	0	0	0	0	0	0	0	0	0	0	0	0	0		0	0	0	f	0	0	0	0	0	[]	[]	{"nul\\u0000":"􏻿\\u0000􏻴􏺏􏺸􏺀"}	0	[]	[]	[]	[]	0	0	\N
\.

COPY character_db.staff_log (id, "time", actor, via, request, body, outcome) FROM stdin;
1	0				a􏸀b􏻿􏻃 􏻴􏺏􏺸􏺀􏻴􏺏􏺻􏺿�é	
\.
