# yaml-language-server: $schema=../../generated/override.schema.json
data_source: database_recovery_window
description: The times that a database can be restored to.
read: { get: getDatabaseRecoveryWindow }
