int config_of_app;
