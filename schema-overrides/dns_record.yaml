# yaml-language-server: $schema=../generated/override.schema.json
resource: dns_record
description: All values of one type and name in a custom domain's DNS.
parent: { resource: domain, attribute: domain }
id: id
known_as: [type/name]
create: createDnsRecord
adopt: { by: [type, name], duplicates: refused, except: { type: PTR } }
read: { list: listDnsRecords, get: getDnsRecord }
update: updateDnsRecord
delete: deleteDnsRecord
send: { internal: null }
platform: { owns: { platform_record: { record_type: type } } }
ignore: [internal]
checks:
  - relative_name
  - valid_dns_values: { record_type: type }
  - well_formed_dns_values: { record_type: type }
  - accepted_dns_values: { record_type: type }
  - unquoted_text: { record_type: type }
  - alias_has_room: { record_type: type }
  - needs_custom_domain: { value: values }
attributes:
  domain: { field: domain_name, convert: host_name, compare: same_domain }
  type: record_type
  name: { field: record_name, default: "", compare: same_host }
  values:
    field: record_value
    type: list
    description: The values, one per element. They are compared by meaning, in any order.
    convert: lines
    unordered: true
    compare: { same_dns_value: [type] }
  updated_at: { changes_with: [type, name, values, ttl] }
