# yaml-language-server: $schema=../generated/override.schema.json
resource: domain_verification
description: >-
  Waits until Cloider finds a custom domain's TXT record at its present DNS host. Destroying it leaves the domain verified.
  The record is known once the domain exists, and Terraform shows nothing of it during an apply. So publish the domain's
  `verification_record_name` and `verification_record_value` in the same configuration, or apply the domain first: the next plan shows the record.
parent: { resource: domain, attribute: domain }
create:
  operation: verifyDomain
  repeat: { seconds: 15, unless: [belongs to another Cloider account] }
read: { list: listDomains, get: getDomain, present: [verified] }
timeouts: { create: 10 }
checks:
  - awaited_record:
      domains: listDomains
      record_name: getDomain.verification.record_name
      record_value: getDomain.verification.record_value
attributes:
  domain: { convert: host_name, compare: same_domain }
