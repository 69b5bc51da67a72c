// No build was sampled. These are the types whose documentation page and source are both gone at the release's tag.
import { fileIn, type Guide } from './guide';

const file = fileIn('cloudflare/terraform-provider-cloudflare');
const migration = file('v5.22.0', 'docs/guides/version-5-migration.md');
const upgrade = file('v5.22.0', 'docs/guides/version-5-upgrade.md');
const source = (ref: string): string => file(ref, 'internal/provider.go');

const DEVICE_PROFILES = 'zero_trust_device_default_profile zero_trust_device_custom_profile';
const FALLBACK_DOMAINS = DEVICE_PROFILES.replace(/\S+/g, '$&_local_domain_fallback');

export const cloudflare: Guide = {
  removals: [
    {
      release: '5.0.0',
      types: `access_application access_ca_certificate access_custom_page access_group access_identity_provider
        access_keys_configuration access_mutual_tls_certificate access_mutual_tls_hostname_settings access_organization
        access_policy access_service_token access_tag argo device_dex_test device_managed_networks
        device_policy_certificates device_posture_integration device_posture_rule device_settings_policy dlp_profile
        fallback_domain gre_tunnel hostname_tls_setting_ciphers infrastructure_access_target ipsec_tunnel
        managed_headers record risk_behavior split_tunnel static_route teams_account teams_list teams_location
        teams_proxy_endpoint teams_rule tunnel tunnel_config tunnel_route tunnel_virtual_network worker_cron_trigger
        worker_domain worker_route worker_script worker_secret workers_domain workers_for_platforms_namespace
        zero_trust_access_organization zero_trust_device_certificates zero_trust_device_profiles zero_trust_dlp_profile
        zero_trust_infrastructure_access_target zero_trust_key_access_key_configuration
        zero_trust_local_fallback_domain zero_trust_risk_score_integration zero_trust_split_tunnel
        zero_trust_tunnel_route zero_trust_tunnel_virtual_network zone_settings_override`,
      link: migration,
    },
    // Its documentation page was removed one release later.
    { release: '5.0.0', types: 'magic_firewall_ruleset', link: source('v5.0.0') },
    { release: '5.0.0', restored: '5.1.0', types: 'workers_route', link: source('v5.0.0') },
    { release: '5.0.0', restored: '5.2.0', types: 'custom_pages', link: source('v5.0.0') },
    { release: '5.0.0', restored: '5.8.3', types: 'snippet', link: source('v5.0.0') },
    { release: '5.0.0', restored: '5.12.0', types: 'content_scanning', link: source('v5.0.0') },
    { release: '5.2.0', types: 'dns_settings dns_settings_internal_view', link: source('v5.2.0') },
    { release: '5.3.0', types: 'workers_secret', link: upgrade },
    { release: '5.4.0', types: 'workers_for_platforms_script_secret', link: source('v5.4.0') },
    { release: '5.4.0', restored: '5.5.0', types: 'zero_trust_dex_test', link: source('v5.4.0') },
  ],
  successors: {
    access_application: 'zero_trust_access_application',
    access_ca_certificate: 'zero_trust_access_short_lived_certificate',
    access_custom_page: 'zero_trust_access_custom_page',
    access_group: 'zero_trust_access_group',
    access_identity_provider: 'zero_trust_access_identity_provider',
    access_keys_configuration: 'zero_trust_access_key_configuration',
    access_mutual_tls_certificate: 'zero_trust_access_mtls_certificate',
    access_mutual_tls_hostname_settings: 'zero_trust_access_mtls_hostname_settings',
    access_organization: 'zero_trust_organization',
    access_policy: 'zero_trust_access_policy',
    access_service_token: 'zero_trust_access_service_token',
    access_tag: 'zero_trust_access_tag',
    argo: 'argo_smart_routing argo_tiered_caching',
    device_dex_test: 'zero_trust_dex_test',
    device_managed_networks: 'zero_trust_device_managed_networks',
    device_posture_integration: 'zero_trust_device_posture_integration',
    device_posture_rule: 'zero_trust_device_posture_rule',
    device_settings_policy: DEVICE_PROFILES,
    dlp_profile: 'zero_trust_dlp_custom_profile zero_trust_dlp_predefined_profile',
    fallback_domain: FALLBACK_DOMAINS,
    gre_tunnel: 'magic_wan_gre_tunnel',
    ipsec_tunnel: 'magic_wan_ipsec_tunnel',
    managed_headers: 'managed_transforms',
    record: 'dns_record',
    risk_behavior: 'zero_trust_risk_behavior',
    static_route: 'magic_wan_static_route',
    teams_account: 'zero_trust_gateway_settings',
    teams_list: 'zero_trust_list',
    teams_location: 'zero_trust_dns_location',
    teams_proxy_endpoint: 'zero_trust_gateway_proxy_endpoint',
    teams_rule: 'zero_trust_gateway_policy',
    tunnel: 'zero_trust_tunnel_cloudflared',
    tunnel_config: 'zero_trust_tunnel_cloudflared_config',
    tunnel_route: 'zero_trust_tunnel_cloudflared_route',
    tunnel_virtual_network: 'zero_trust_tunnel_cloudflared_virtual_network',
    worker_cron_trigger: 'workers_cron_trigger',
    worker_domain: 'workers_custom_domain',
    worker_route: 'workers_route',
    worker_script: 'workers_script',
    workers_for_platforms_namespace: 'workers_for_platforms_dispatch_namespace',
    zero_trust_access_organization: 'zero_trust_organization',
    zero_trust_device_profiles: DEVICE_PROFILES,
    zero_trust_dlp_profile: 'zero_trust_dlp_custom_profile zero_trust_dlp_predefined_profile',
    zero_trust_local_fallback_domain: FALLBACK_DOMAINS,
    zero_trust_tunnel_route: 'zero_trust_tunnel_cloudflared_route',
    zero_trust_tunnel_virtual_network: 'zero_trust_tunnel_cloudflared_virtual_network',
  },
  // Those that the migration guide of that release marks "Auto".
  movable: {
    since: '5.19.0',
    types: `access_application access_group access_identity_provider access_mutual_tls_certificate access_policy
      access_service_token argo device_dex_test device_managed_networks device_posture_rule dlp_profile managed_headers
      record teams_list teams_rule tunnel worker_route worker_script workers_for_platforms_namespace`,
  },
  blockedBy: { access_policy: 'application_id' },
  remarks: {
    access_policy:
      "A policy with an application_id cannot be moved or imported. Forget it, and add it to its application's `policies` before the next apply. Otherwise Cloudflare deletes it.",
    record: 'To import a record, use the id ZONE_ID/RECORD_ID.',
    split_tunnel: 'Its entries now belong to the default or the custom device profile.',
    zone_settings_override: 'Each setting is now a cloudflare_zone_setting of its own.',
  },
};
