// Each release is the one whose source stops registering the type. For two types, that is later than the 4.0 guide
// says.
import { fileIn, type Guide } from './guide';

const file = fileIn('hashicorp/terraform-provider-azurerm');
const guide = (major: number, ref = 'v5.2.0'): string =>
  file(ref, `website/docs/guides/${major}.0-upgrade-guide.html.markdown`);
const registration = (ref: string, service: string): string =>
  file(ref, `internal/services/${service}/registration.go`);

const scoped = (kind: string): string =>
  ['management_group', 'subscription', 'resource_group', 'resource'].map((scope) => `${scope}_${kind}`).join(' ');

export const azurerm: Guide = {
  removals: [
    { release: '2.0.0', link: guide(2, 'v2.0.0') },
    { release: '3.0.0', link: guide(3) },
    { release: '4.0.0', link: guide(4) },
    { release: '4.0.0', types: 'graph_account', link: guide(4) },
    {
      release: '4.0.0',
      restored: '4.9.0',
      types: 'storage_account_queue_properties storage_account_static_website',
      link: registration('v4.0.0', 'storage'),
    },
    { release: '4.2.0', types: 'media_services_account_filter', link: guide(4) },
    { release: '4.3.0', types: 'monitor_log_profile', link: guide(4) },
    { release: '4.52.0', types: 'spatial_anchors_account', link: file('v4.59.0', 'CHANGELOG.md') },
    {
      release: '4.57.0',
      types: `mobile_network mobile_network_attached_data_network mobile_network_data_network
        mobile_network_packet_core_control_plane mobile_network_packet_core_data_plane mobile_network_service
        mobile_network_sim mobile_network_sim_group mobile_network_sim_policy mobile_network_site mobile_network_slice`,
      link: file('v4.59.0', 'CHANGELOG.md'),
    },
    {
      release: '4.77.0',
      types: 'voice_services_communications_gateway voice_services_communications_gateway_test_line',
      link: file('v4.77.0', 'internal/provider/services.go'),
    },
    {
      release: '5.0.0',
      types: `ai_services app_service app_service_active_slot app_service_hybrid_connection app_service_plan
        app_service_slot app_service_source_control_token automation_software_update_configuration batch_certificate
        data_protection_backup_instance_postgresql data_protection_backup_policy_postgresql
        databricks_workspace_customer_managed_key extended_custom_location function_app function_app_slot hpc_cache
        hpc_cache_access_policy hpc_cache_blob_nfs_target hpc_cache_blob_target hpc_cache_nfs_target maps_creator
        network_packet_capture orbital_contact orbital_contact_profile orbital_spacecraft
        postgresql_active_directory_administrator postgresql_configuration postgresql_database postgresql_firewall_rule
        postgresql_server postgresql_server_key postgresql_virtual_network_rule redis_enterprise_cluster
        redis_enterprise_database restore_point_collection security_center_auto_provisioning static_site
        static_site_custom_domain`,
      link: guide(5),
    },
  ],
  successors: {
    ai_services: 'cognitive_account',
    app_service: 'linux_web_app windows_web_app',
    app_service_active_slot: 'web_app_active_slot function_app_active_slot',
    app_service_hybrid_connection: 'web_app_hybrid_connection function_app_hybrid_connection',
    app_service_plan: 'service_plan',
    app_service_slot: 'linux_web_app_slot windows_web_app_slot',
    app_service_source_control_token: 'source_control_token',
    connection_monitor: 'network_connection_monitor',
    cost_management_export_resource_group: 'resource_group_cost_management_export',
    dashboard: 'portal_dashboard',
    data_factory_integration_runtime_managed: 'data_factory_integration_runtime_azure_ssis',
    databricks_workspace_customer_managed_key: 'databricks_workspace_root_dbfs_customer_managed_key',
    ddos_protection_plan: 'network_ddos_protection_plan',
    extended_custom_location: 'extended_location_custom_location',
    function_app: 'linux_function_app windows_function_app',
    function_app_slot: 'linux_function_app_slot windows_function_app_slot',
    graph_account: 'graph_services_account',
    iot_dps: 'iothub_dps',
    iot_dps_certificate: 'iothub_dps_certificate',
    kusto_database_principal: 'kusto_database_principal_assignment',
    log_analytics_workspace_linked_service: 'log_analytics_linked_service',
    monitor_action_rule_action_group: 'monitor_alert_processing_rule_action_group',
    monitor_action_rule_suppression: 'monitor_alert_processing_rule_suppression',
    network_packet_capture: 'virtual_machine_packet_capture virtual_machine_scale_set_packet_capture',
    packet_capture: 'network_packet_capture',
    policy_assignment: scoped('policy_assignment'),
    policy_remediation: scoped('policy_remediation'),
    private_link_endpoint: 'private_endpoint',
    recovery_network_mapping: 'site_recovery_network_mapping',
    recovery_replicated_vm: 'site_recovery_replicated_vm',
    recovery_services_fabric: 'site_recovery_fabric',
    recovery_services_protected_vm: 'backup_protected_vm',
    recovery_services_protection_container: 'site_recovery_protection_container',
    recovery_services_protection_container_mapping: 'site_recovery_protection_container_mapping',
    recovery_services_protection_policy_vm: 'backup_policy_vm',
    recovery_services_replication_policy: 'site_recovery_replication_policy',
    restore_point_collection: 'virtual_machine_restore_point_collection',
    security_center_assessment_metadata: 'security_center_assessment_policy',
    security_center_server_vulnerability_assessment: 'security_center_server_vulnerability_assessment_virtual_machine',
    sql_database: 'mssql_database',
    sql_elasticpool: 'mssql_elasticpool',
    sql_failover_group: 'mssql_failover_group',
    sql_firewall_rule: 'mssql_firewall_rule',
    sql_managed_database: 'mssql_managed_database',
    sql_managed_instance: 'mssql_managed_instance',
    sql_managed_instance_active_directory_administrator: 'mssql_managed_instance_active_directory_administrator',
    sql_managed_instance_failover_group: 'mssql_managed_instance_failover_group',
    sql_server: 'mssql_server',
    sql_virtual_network_rule: 'mssql_virtual_network_rule',
    static_site: 'static_web_app',
    static_site_custom_domain: 'static_web_app_custom_domain',
    storage_disks_pool: 'disk_pool',
    template_deployment: 'resource_group_template_deployment',
    traffic_manager_endpoint:
      'traffic_manager_azure_endpoint traffic_manager_external_endpoint traffic_manager_nested_endpoint',
    virtual_machine_configuration_policy_assignment: 'policy_virtual_machine_configuration_assignment',
  },
  remarks: {
    cdn_frontdoor_route_disable_link_to_default_domain: 'Set link_to_default_domain on azurerm_cdn_frontdoor_route.',
    servicebus_namespace_network_rule_set: 'Use the network_rule_set block of azurerm_servicebus_namespace.',
    sql_active_directory_administrator: 'Use the azuread_administrator block of azurerm_mssql_server.',
  },
};
