"""Care of the database as a whole: audits, backups, restores and copies."""
