// Without a null validator, Swagger UI would send the description to a site on the internet.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#api", validatorUrl: null });
